name: GNOME Clocks adds a city and an alarm, in German
display:
  app: gnome-clocks
  shell: ${OFFERED_SHELL}
  sandbox: true
  share_ro: [locales]
  env: {LANG: de_DE.UTF-8, LOCPATH: "${LOCALES}"}
steps:
  - wait: {text: Wecker, timeout_ms: 60000}
  - click: Weltuhr hinzufügen
  - type: Zürich
  - click: Zürich Schweiz
  - click: Hinzufügen
  - expect: Zürich
  - click: Wecker
  - click: Wecker hinzufügen
  - ui_action: {role: spinbox, nth: 1, value: "14"}
  - ui_action: {role: spinbox, nth: 2, value: "45"}
  - click: Mo
  - click: Mi
  - ui_action: {label: Name, value: Müll rausbringen}
  - click: Hinzufügen
  - expect: Mo, Mi
  - expect: "14:45"
  - click: {role: checkbox, row: Müll rausbringen}
  - expect: {role: checkbox, row: Müll rausbringen, state: unchecked}
