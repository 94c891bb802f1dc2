name: GpsPrune edits and adds waypoints, and saves them as text
display:
  app: gpsprune
  sandbox: true
  home_from: walk
  env:
    JAVA_TOOL_OPTIONS: >-
      -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
      -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
timeout_ms: 60000
steps:
  - wait_for_window: GpsPrune
  - click: {role: checkbox, name: Show map}
  - window_set: {state: maximized, window: GpsPrune}
  - click: {role: button, name: Open file}
  - click: walk.gpx
  - click: Open
  - expect: "Points: 7"
  - click: {within: Waypoints, text: Old Mill}
  - click: {menu: ["Point > Edit waypoint name"]}
  - ui_action: {label: Waypoint name, value: Café Mühle}
  - click: OK
  - click: {below: Waypoints, text: Summit}
  - click: {role: button, name: Edit point}
  - click: Altitude
  - scroll: {until: Description, window: Edit point}
  - ui_action: {label: "Field: Altitude (m)", value: "925"}
  - click: Description
  - type: "Cairn & flag"
  - click: OK
  - expect: "Altitude: 925 m"
  - click: {menu: ["Point > Enter point coordinates"]}
  - ui_action: {label: Coordinates, value: "47.14, 8.11, 2500"}
  - ui_action: {label: Altitude units, value: Feet}
  - ui_action: {label: Waypoint name, value: Spring}
  - click: OK
  - ui_action: {label: Distance units, value: Miles}
  - ui_action: {label: Coordinate format, value: Deg-min-sec}
  - click: {menu: ["Settings > Set display options"]}
  - ui_action: {label: Thickness of lines for the tracks, value: "4"}
  - click: Use antialiasing
  - expect: {role: checkbox, name: Use antialiasing, state: unchecked}
  - click: OK
  - click: {menu: ["File > Save as text"]}
  - click: {role: checkbox, row: Segment, below: Save}
  - click: Semicolon
  - click: Next
  - click: {within: Altitude units, text: Metres}
  - click: Deg-min
  - ui_action: {label: Track points, value: "false"}
  - click: Finish
  - ui_action: {label: File Name, value: out.txt}
  - click: Save
  - expect: {file: "~/out.txt", contains: "925;Summit;;Cairn & flag"}
  - expect: {file: "~/out.txt", matches: "(?s)620;Café Mühle.*762;Spring"}
