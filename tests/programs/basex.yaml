name: BaseX makes a database, runs and saves a query, and exports the data
display:
  app: basexgui
  sandbox: true
  home_from: shelf
  env:
    JAVA_TOOL_OPTIONS: >-
      -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
      -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
timeout_ms: 60000
steps:
  - wait: {text: Database}
  - click: {menu: ["Database > New"]}
  - expect: {role: button, name: OK, state: disabled}
  - ui_action: {label: Input file or directory, value: "${DISPLAY_HOME}/books.xml"}
  - ui_action: {label: Name of database, value: shelf}
  - ui_action: {label: "Skip corrupt (non-well-formed) files", value: "true"}
  - click: Parsing
  - click: Strip namespaces
  - ui_action: {label: Use XInclude, value: "false"}
  - click: Indexes
  - ui_action: {label: Token Index, value: "true"}
  - click: Full-Text
  - click: Full-Text Index
  - ui_action: {label: Language, value: German}
  - ui_action: {label: Stemming, value: "true"}
  - click: Options
  - ui_action: {label: MAXCATS, value: "50"}
  - click: OK
  - wait_for_window: shelf
  - click: {x: 340, y: 300}
  - type: "for $b in //book where $b/price > 10 return string($b/title)"
  - key: ctrl+Return
  - expect: {text: Dracula, below: Moby Dick}
  - click: {role: button, name: Save, left_of: Editor}
  - click: Save as
  - ui_action: {label: File Name, value: "${DISPLAY_HOME}/dear.xq"}
  - click: Save
  - expect: {file: "~/dear.xq", contains: "price > 10"}
  - click: {menu: ["Options > Preferences"]}
  - wait_for_window: Preferences
  - expect: {text: Editor, window: Preferences}
  - click: {role: tab, name: Editor}
  - ui_action: {label: Show line margin, value: "100"}
  - ui_action: {label: Indentation size, value: "4"}
  - ui_action: {label: Show newlines, value: "true"}
  - key: Escape
  - click: {menu: ["Database > Export"]}
  - ui_action: {label: Output directory, value: "${DISPLAY_HOME}/out"}
  - ui_action: {label: Serialization Parameters, value: omit-xml-declaration}
  - ui_action: {role: combobox, right_of: omit-xml-declaration, value: "no"}
  - click: OK
  - expect: {file: "~/out/books.xml", contains: "<?xml version"}
  - expect: was exported
  - click: {menu: ["Database > Exit"]}
  - expect: {exit_code: 0}
  - expect: {file: "~/basex/.basexgui", contains: "MARGIN = 100"}
