name: JMeter builds a test plan and saves it, without running it
display:
  app: jmeter
  env:
    JAVA_TOOL_OPTIONS: >-
      --add-opens=java.desktop/sun.awt.X11=ALL-UNNAMED
      -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar
      -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper
  sandbox: true
  cwd: "~"
timeout_ms: 60000
steps:
  - wait: {text: Test Plan}
  - click: {menu: Edit > Add > Threads (Users) > Thread Group}
  - ui_action: {label: Name, value: Shoppers}
  - ui_action: {label: Number of Threads (users), value: "25"}
  - click: {menu: Edit > Add > Sampler > HTTP Request}
  - ui_action: {label: Server Name or IP, value: shop.invalid}
  - ui_action: {label: Method, value: POST}
  - ui_action: {label: Path, value: /login}
  - ui_action: {label: Follow Redirects, value: "false"}
  - ui_action: {label: Content encoding, value: UTF-8}
  - click: {text: Add, row: Detail}
  - click: Detail
  - ui_action: {label: Name, value: user}
  - ui_action: {label: Value, value: ada}
  - click: Update
  - click: Close
  # A right click leaves a menu open only on a node that is selected already.
  - click: Shoppers
  - click: {text: Shoppers, button: right}
  - click: {menu: Add > Timer > Constant Timer}
  - ui_action: {label: Thread Delay, value: "750"}
  - click: {menu: File > Save Test Plan as}
  - ui_action: {label: File Name, value: shop.jmx}
  - click: Save
  - expect: {file: ~/shop.jmx, contains: 'num_threads">25<'}
  - expect: {file: ~/shop.jmx, contains: 'HTTPSampler.method">POST<'}
  - expect: {file: ~/shop.jmx, contains: 'HTTPSampler.path">/login<'}
  - expect: {file: ~/shop.jmx, contains: 'HTTPSampler.follow_redirects">false<'}
  - expect: {file: ~/shop.jmx, contains: 'HTTPSampler.contentEncoding">UTF-8<'}
  - expect: {file: ~/shop.jmx, contains: 'Argument.value">ada<'}
  - expect: {file: ~/shop.jmx, contains: 'ConstantTimer.delay">750<'}
