import java.awt.Dimension;
import java.awt.GridLayout;
import java.awt.event.KeyAdapter;
import java.awt.event.KeyEvent;
import javax.swing.*;

/** Rows of a label and a field, in Swing. It prints what happens to it. */
public class Values extends JFrame {
    private Values() {
        super("Form");
        JSpinner length = new JSpinner(new SpinnerNumberModel(1, 0, 9, 1));
        length.addChangeListener(event -> System.out.println("length " + length.getValue()));
        JCheckBox reopen = new JCheckBox();
        reopen.setToolTipText("Starts with the last file");
        reopen.addActionListener(event -> System.out.println("reopen " + reopen.isSelected()));
        JComboBox<String> month = new JComboBox<>();
        for (int number = 1; number <= 12; number++) {
            month.addItem("Month " + number);
        }
        month.addActionListener(event -> System.out.println("chose " + month.getSelectedItem()));
        JTextField name = new JTextField("old");
        name.addKeyListener(new KeyAdapter() {
            @Override
            public void keyReleased(KeyEvent event) {
                System.out.println("keys gave " + name.getText());
            }
        });
        Box narrow = Box.createHorizontalBox();
        length.setMaximumSize(new Dimension(32, 30));
        narrow.add(length);
        setLayout(new GridLayout(0, 2, 8, 8));
        addRow("Month", month);
        addRow("Reopen", reopen);
        addRow("Length", narrow);
        addRow("Name", name);
        // With this room below it, the list is drawn inside the window.
        ((JComponent) getContentPane()).setBorder(BorderFactory.createEmptyBorder(0, 0, 200, 0));
        pack();
    }

    private void addRow(String label, JComponent field) {
        add(new JLabel(label));
        add(field);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Values().setVisible(true));
    }
}
