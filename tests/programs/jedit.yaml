name: jEdit replaces text and sets a buffer's options
display:
  app: jedit
  args: [fruit.txt]
  sandbox: true
  home_from: documents
  cwd: "~"
  env:
    JAVA_TOOL_OPTIONS: >-
      -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
      -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
steps:
  - wait: {text: Utilities, timeout_ms: 90000}
  - window_close: jEdit Help
  - click: {menu: Search > Find...}
  - ui_action: {label: Search for, value: RED}
  - ui_action: {label: Replace with, value: yellow}
  - ui_action: {label: Ignore case, value: "true"}
  - click: Replace All
  - click: Close
  - click: {menu: Utilities > Buffer Options}
  - ui_action: {label: Word wrap, value: soft}
  - ui_action: {label: Tab width, value: "8"}
  - expect: {label: Word wrap, value: soft}
  - expect: {label: Tab width, value: "8"}
  - click: OK
  - click: {menu: File > Save As...}
  - ui_action: {label: File name, value: out.txt}
  - click: Save
  - expect: {file: ~/out.txt, contains: "pear yellow\napple yellow\nmelon green"}
  - expect: {file: ~/.jedit/activity.log}
