# yaml-language-server: $schema=../../../docs/scenario.schema.json
part: true
steps:
  - type: ${NAME}
  - key: Tab
  - type: ${CITY}
  - click: OK
