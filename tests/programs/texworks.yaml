name: TeXworks replaces text, changes preferences and saves with other line endings
display: {app: texworks, args: [paper.tex], home_from: documents, sandbox: true, cwd: "~"}
timeout_ms: 60000
steps:
  - wait: {text: documentclass, partial: true}
  - click: {menu: Search > Replace...}
  - ui_action: {label: "Replace:", value: colour}
  - ui_action: {label: With, value: color}
  - click: Whole words
  - click: Replace All
  - click: {menu: Edit > Preferences...}
  - click: Editor
  - ui_action: {label: Tab width, value: "48"}
  - ui_action: {label: Line numbers, value: "true"}
  - ui_action: {label: Smart Quotes mode, value: None}
  - ui_action: {label: Encoding, value: ISO-8859-15}
  - ui_action: {role: combobox, below: Editor defaults, value: DejaVu Sans Mono}
  - click: Typesetting
  - click: {within: Processing tools, text: BibTeX}
  - click: Edit...
  - ui_action: {label: Program, value: bibtex8}
  - click: OK
  - ui_action: {label: Default, value: XeLaTeX}
  - click: OK
  - click: {partial: true, count: 2, text: Draft}
  - click: {menu: Edit > Change Case > ALL UPPERCASE}
  - click: LF
  - click: "CRLF (Windows)"
  - click: {menu: File > Save As...}
  - ui_action: {label: File name, value: "~/final.tex"}
  - click: Save
  - expect: {file: "~/final.tex", matches: '(?s)The color.*Another color.*DRAFT note\r\n'}
  - expect: {file: "~/.config/TUG/TeXworks.conf", matches: "(?s)ISO-8859-15.*XeLaTeX.*DejaVu Sans Mono.*tabWidth=48"}
  - expect: {file: "~/.local/share/TUG/TeXworks/configuration/tools.ini", contains: bibtex8}
