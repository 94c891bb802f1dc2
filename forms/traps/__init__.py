"""Each trap is a function that adds widgets and steps to a form that has only its main window."""
