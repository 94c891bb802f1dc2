name: Okular takes a bookmark, a highlight and settings, and saves a copy
display: {app: okular, args: [orchard.pdf], sandbox: true, home_from: orchard, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: Introduction}
  - window_set: {window: Okular, state: maximized}
  - click: {menu: Go > Go to Page}
  - ui_action: {label: Page, value: "3"}
  - click: OK
  - expect: Body of sheet number 3
  - click: {menu: Bookmarks > Add Bookmark}
  - click: {menu: Bookmarks > Rename Bookmark}
  - ui_action: {label: Enter the new name of the bookmark, value: Stone fruit}
  - click: OK
  - click: {menu: Settings > Configure Okular}
  - click: Presentation
  - ui_action: {label: Advance automatically, value: "true"}
  - ui_action: {label: Advance automatically, value: "12"}
  - ui_action: {label: Default transition, value: Wipe Up}
  - click: OK
  - click: Yellow Highlighter
  - drag: {text: Body, to_text: words, partial: true}
  - click: {menu: File > Export As > Plain Text}
  - ui_action: {label: File name, value: orchard.txt}
  - click: Save
  - click: {menu: File > Save As}
  - ui_action: {label: File name, value: marked.pdf}
  - click: Save
  - expect: {file: ~/marked.pdf, contains: /Highlight}
  - click: {menu: File > Quit}
  - expect: {exit_code: 0}
  - expect: {file: ~/orchard.txt, contains: quince}
  - expect: {file: ~/.local/share/okular/bookmarks.xml, contains: Stone fruit}
  - expect: {file: ~/.config/okularpartrc, contains: SlidesAdvanceTime=12}
