name: Logisim takes a gate, a pin, their attributes and a project's options
display:
  app: java
  args:
    - -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
    - -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
    - -jar
    - /usr/bin/logisim
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait: {text: Gates}
  - window_set: {window: Logisim, state: maximized}
  - ui_action: {role: item, name: Gates, action: expand}
  - click: XOR Gate
  - click: {x: 600, y: 304}
  - click: {label: Label, exact: true}
  - type: "sum\n"
  - click: {label: Number Of Inputs}
  - click: {text: "7", exact: true}
  - key: ctrl+4
  - click: {x: 451, y: 284}
  - click: {label: Pull Behavior}
  - click: Pull Down
  - click: {menu: Project > Options...}
  - ui_action: {label: Iterations until oscillation, value: "5000"}
  - ui_action: {label: Add noise to component delays, value: "true"}
  - click: Close Window
  - click: {menu: File > Preferences...}
  - click: International
  - ui_action: {label: Gate shape, value: Rectangular}
  - expect: {label: Gate shape, value: Rectangular}
  - click: Close Window
  - click: {menu: File > Save As...}
  - ui_action: {label: File Name, value: adder.circ}
  - click: {role: button, name: Save}
  - expect: {file: ~/adder.circ, contains: '<a name="simlimit" val="5000"/>'}
  - expect: {file: ~/adder.circ, contains: '<a name="pull" val="down"/>'}
  - expect: {file: ~/adder.circ, matches: '<a name="inputs" val="7"/>\s*<a name="label" val="sum"/>'}
