name: CherryTree takes nodes, formats, a replacement and preferences
display: {app: cherrytree, sandbox: true}
timeout_ms: 60000
steps:
  - wait_for_window: CherryTree
  - click: {menu: Tree > Add Node}
  - ui_action: {label: Node Name, value: Recipes}
  - ui_action: {label: Tags for Searching, value: food}
  - click: OK
  - type: "Pancakes\nMix flour with milk.\nAdd more milk if thick."
  - click: {text: Pancakes, count: 2}
  - click: Toggle h1 Property
  - click: {menu: Search > Replace in Node Content}
  - ui_action: {label: Search for, value: milk}
  - ui_action: {label: Replace with, value: water}
  - click: Whole Word
  - click: OK
  - click: Hide
  - click: {menu: Tree > Add Subnode}
  - ui_action: {label: Node Name, value: Shopping}
  - click: Plain Text
  - click: OK
  - type: eggs, sugar
  - click: {menu: File > Preferences > Preferences}
  - ui_action: {label: Tab Width, value: "8"}
  - click: Miscellaneous
  - ui_action: {label: Autosave Every, value: "7"}
  - click: Close
  - click: {menu: File > Save As}
  - click: XML, Not Protected
  - click: OK
  - ui_action: {label: Name, value: notes.ctd}
  - click: Save
  - expect: {file: ~/notes.ctd, contains: Add more water if thick.}
  - click: {menu: File > Quit}
  - expect: {exit_code: 0}
  - expect: {file: ~/notes.ctd, matches: '(?s)tags="food".*scale="h1">Pancakes<'}
  - expect: {file: ~/notes.ctd, matches: '(?s)name="Shopping"[^>]*plain-text.*>eggs, sugar<'}
  - expect: {file: ~/.config/cherrytree/config.cfg, contains: tabs_width=8}
  - expect: {file: ~/.config/cherrytree/config.cfg, contains: autosave_val=7}
