# yaml-language-server: $schema=../../docs/scenario.schema.json
# diorama test examples/scenarios/visitors.yaml --var CITY=Porto
name: ${VISITOR} signs in
tags: [form]
vars:
  CITY: Lisbon
matrix:
  - VISITOR: Ada
  - VISITOR: Grace
display:
  app: zenity
  args: [--forms, --title=Visitor, "--text=Ticket 4821", --add-entry=Name, --add-entry=City]
  width: 800
  height: 500
timeout_ms: 60000
steps:
  - save: {as: TICKET, matches: 'Ticket (\d+)'}
  - if:
      text: Welcome back
      steps:
        - click: Continue
  - include:
      file: parts/sign-in.yaml
      vars:
        NAME: ${VISITOR} ${TICKET}
  - wait: {output: '^${VISITOR} 4821\|${CITY}$'}
after:
  - expect: {exit_code: 0}
