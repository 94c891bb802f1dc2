name: Freeplane takes nodes, a format and preferences
display:
  app: freeplane
  env:
    JAVA_TOOL_OPTIONS: >-
      -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
      -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
  sandbox: true
timeout_ms: 60000
steps:
  - wait: {text: File}
  - click: {menu: ["File > New map"]}
  - ui_action: {label: Remember my decision., value: "true"}
  - click: OK
  - wait: {text: New Mindmap}
  - key: F2
  - type: "Garden plan\n"
  - key: Insert
  - type: "Buy seeds\n"
  - key: Return
  - type: "Water seeds\n"
  - click: {menu: [Edit]}
  - click: {menu: ["New node > New child node"]}
  - type: "Every morning\n"
  - click: Buy seeds
  - click: {role: button, name: Bold}
  - ui_action: {role: combobox, right_of: SansSerif, value: "18"}
  - click: {menu: ["Tools > Preferences"]}
  - wait_for_window: Preferences
  - ui_action: {label: Last opened list length, value: "12"}
  - ui_action: {label: Automatically open last map, value: "true"}
  - ui_action: {label: Save folding, value: Never}
  - click: OK
  - click: OK
  - click: {menu: ["File > Save map as"]}
  - ui_action: {label: File Name, value: garden.mm}
  - click: {role: button, name: Home}
  - click: Save
  - expect: Buy seeds
  - expect: {file: "~/garden.mm", matches: '(?s)TEXT="Buy seeds".*SIZE="18" BOLD="true".*Water seeds.*Every morning'}
  - expect: {file: "~/.config/freeplane/1.7.x/auto.properties", contains: "last_opened_list_length=12"}
  - expect: {file: "~/.config/freeplane/1.7.x/auto.properties", contains: "save_folding=never"}
