name: PDFsam merges two files with options, by its pixels
display: {home_from: pages, sandbox: true, app: pdfsam, width: 1280, height: 900}
timeout_ms: 60000
steps:
  - wait: {text: Merge}
  - click: Merge
  - click: Add
  - click: home
  - click: alpha.pdf
  - click: {modifiers: [ctrl], text: beta.pdf}
  - click: Open
  - click: beta.pdf
  - click: Move Up
  - ui_action: {label: Add a blank page if page number is odd, value: "true"}
  - ui_action: {label: Add a footer, value: "true"}
  - ui_action: {label: Bookmarks handling, value: Discard bookmarks}
  - ui_action: {label: Table of contents, value: Generate from file names}
  - expect: {label: Add a footer, state: checked}
  - expect: {label: Normalise page size, state: unchecked}
  - click: {partial: true, text: PDFsam_merge.pdf}
  - key: ctrl+a
  - type: "${DISPLAY_HOME}/merged.pdf"
  - click: Show advanced settings
  - ui_action: {label: Compress output file/files, value: "false"}
  - ui_action: {label: Output PDF version, value: Version 1.7}
  - click: Run
  - expect: {file: "~/merged.pdf", contains: "%PDF-1.7"}
