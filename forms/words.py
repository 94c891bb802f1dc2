"""The texts on forms. No word is in two lists, so that labels resemble each other only where a trap means them to."""

LABELS = """
Accept Archive Attach Backup Browse Cancel Combine Compare Compress Confirm Connect Continue Convert Crop Decline
Delete Deploy Discard Download Duplicate Eject Encrypt Finish Forward Ignore Inspect Invite Keep Launch Measure Merge
Mute Pause Preview Publish Rebuild Record Refresh Register Rename Repair Replace Restore Resume Retry Rotate Schedule
Search Share Shuffle Skip Split Submit Subscribe Translate Undo Unlock Upgrade Validate Withdraw
""".split()
NAMES = "Athens Berlin Cairo Dublin Geneva Havana Lisbon Madrid Nairobi Oslo Prague Quito Sydney Tokyo Vienna".split()
GROUPS = "Billing Shipping Network Privacy Storage Display Sound Account".split()
FIELDS = "Street Country Phone Company Surname Website Comment Postcode Department Nickname".split()
MENUS = "File Project Tools Library Session".split()
SUBMENUS = "Import Export Recent Templates".split()
HEADINGS = "apple bridge candle desert engine forest garden harbour".split()

# The members of a family differ only in what always counts. `{n}` and `{m}` stand for two different digits.
NEAR_EQUAL = {
    "signs": [
        ["Zoom +", "Zoom -"],
        ["Offset {n}", "Offset -{n}", "Offset .{n}"],
        ["Gain +{n} dB", "Gain -{n} dB"],
        ["Use C#", "Use C++", "Use C"],
        ["Size < {n}", "Size > {n}", "Size = {n}"],
        ["Add {n}{m}%", "Add {n}{m}"],
    ],
    "digits": [
        ["Level {n}", "Level {n}0", "Level {n}{n}", "Level {m}{n}"],
        ["Speed {n}.{m}", "Speed {n}{m}", "Speed {m}.{n}"],
        ["Port 80{n}{m}", "Port 80{m}{n}", "Port 80{n}"],
        ["Version 1.{n}", "Version 1.{n}.{m}", "Version 1.{n}{m}"],
        ["Room {n}A", "Room {n}B", "Room {m}A"],
    ],
    "currency": [
        ["Pay ${n}", "Pay €{n}", "Pay £{n}", "Pay ${n},000"],
        ["Refund ${n}{m}", "Refund -${n}{m}", "Refund ${n}.{m}0"],
        ["Tip {n} €", "Tip {n} $", "Tip {n} %"],
        ["Bid £{n}{m}", "Bid ¥{n}{m}", "Bid £{m}{n}"],
    ],
    "letters": [
        ["Exit", "Edit"],
        ["Install", "Uninstall", "Reinstall"],
        ["Enable", "Disable"],
        ["Clone", "Close"],
        ["Reset", "Preset", "Resend"],
        ["Load", "Reload", "Unload"],
    ],
}
ONE_WORD_MORE = [
    ("Save", "Save As"),
    ("Select", "Select All"),
    ("Print", "Print Page"),
    ("Send", "Send Later"),
    ("Apply", "Do Not Apply"),
    ("Copy", "Make Copy"),
]
CASED = ["Page {n}", "Next Track", "Read Only", "Dark Mode", "Word Wrap"]
