name: Xournal++ writes a note and sets up a page, in German
display:
  app: xournalpp
  shell: ${OFFERED_SHELL}
  sandbox: true
  share_ro: [locales]
  env: {LANG: de_DE.UTF-8, LOCPATH: "${LOCALES}"}
steps:
  - wait: {text: Datei, timeout_ms: 60000}
  - drag: {x: 520, y: 450, to_x: 800, to_y: 520}
  - click: Text
  - click: {x: 520, y: 280}
  - type: Größe der Küche
  - key: Escape
  - click: {menu: Journal > Seitenformat}
  - ui_action: {label: Vorlage, value: A5}
  - expect: {label: Breite, value: "14.80"}
  - click: OK
  - click: {menu: Datei > Speichern unter}
  - click: Persönlicher Ordner
  - ui_action: {label: Name, value: Küche.xopp}
  - click: Speichern
  - expect: {file: ~/Küche.xopp}
  # The file is compressed.
  - launch: {app: sh, args: [-c, 'zcat ~/Küche.xopp >~/note.xml']}
  - expect: {file: ~/note.xml, matches: '(?s)<page width="419\..*<stroke .*Größe der Küche'}
