name: Falkon takes a setting and sends a long form
display:
  app: falkon
  args: [signup.html]
  shell: ${OFFERED_SHELL}
  sandbox: true
  home_from: documents
  cwd: "~"
  env: {QTWEBENGINE_DISABLE_SANDBOX: "1"}
timeout_ms: 60000
steps:
  - wait: {text: Club signup, timeout_ms: 90000}
  - ui_action: {label: Full name, value: Zoë Müller}
  - ui_action: {label: Country, value: Norway}
  - click: Newsletter
  - click: {row: Family, text: Choose}
  - ui_action: {label: Age, value: "42"}
  - click: {menu: Main Menu > Preferences}
  - click: Fonts
  - ui_action: {label: Minimum Font Size, value: "9"}
  - click: OK
  - scroll: {until: Send form}
  - click: Send form
  - scroll: {until: Saved}
  - expect: "Saved: Zoë Müller / Norway / true / family / 42"
  - expect: {file: ~/.config/falkon/profiles/default/settings.ini, contains: MinimumFontSize=9}
