<library>
  <book id="1"><title>Moby Dick</title><price>12</price></book>
  <book id="2"><title>Emma</title><price>7</price></book>
  <book id="3"><title>Dracula</title><price>15</price></book>
</library>
