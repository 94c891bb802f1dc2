name: Kid3 tags and numbers three tracks, and names their files after the tags
display: {app: kid3-qt, args: [album], sandbox: true, home_from: music, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: take_a.wav}
  # The settings come first, since Kid3 drops the edits to the selected file when it applies them.
  - click: {menu: Settings > Configure Kid3}
  - ui_action: {label: Publisher, value: "true"}
  - click: Files
  - ui_action: {label: Preserve file timestamp, value: "true"}
  - click: OK
  - click: take_a.wav
  - click: {menu: Edit > Select All}
  # The button that unfolds the tag's table has no name.
  - click: {role: button, name: "", row: Tag 2}
  - ui_action: {label: Artist, value: The Sines}
  - ui_action: {label: Album, value: Pure Tones}
  - click: {menu: Tools > Number Tracks}
  - ui_action: {label: Start number, value: "4"}
  - ui_action: {label: Destination, value: Tag 2}
  - click: OK
  - click: take_a.wav
  - ui_action: {label: Title, value: Low Hum}
  - click: {role: button, name: Next File}
  - ui_action: {label: Title, value: Middle Way}
  - click: take_c.wav
  - ui_action: {label: Title, value: High Café}
  - ui_action: {label: Publisher, value: Orchard Records}
  - click: {menu: Edit > Select All}
  - ui_action: {label: "Format:↑", value: "%{track} - %{artist} - %{title}"}
  - click: {text: Tag 2, right_of: "From:"}
  - click: {menu: File > Save}
  - expect: {file: ~/album/04 - The Sines - Low Hum.wav, contains: Pure Tones}
  - expect: {file: ~/album/05 - The Sines - Middle Way.wav, contains: Pure Tones}
  - expect: {file: ~/album/06 - The Sines - High Café.wav, contains: Orchard Records}
  - expect: {no_file: ~/album/take_*.wav}
  - expect: {file: ~/.config/Kid3/Kid3.conf, contains: PreserveTime=true}
