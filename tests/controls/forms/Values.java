import java.awt.GridLayout;
import javax.swing.*;

/** Rows of a label and a field, in Swing. It prints what happens to it. */
public class Values extends JFrame {
    private Values() {
        super("Form");
        JSpinner length = new JSpinner(new SpinnerNumberModel(25, 0, 99, 1));
        length.addChangeListener(event -> System.out.println("length " + length.getValue()));
        JCheckBox reopen = new JCheckBox();
        reopen.setToolTipText("Starts with the last file");
        reopen.addActionListener(event -> System.out.println("reopen " + reopen.isSelected()));
        JComboBox<String> folding = new JComboBox<>(new String[] {"Always", "Never"});
        folding.addActionListener(event -> System.out.println("folding " + folding.getSelectedItem()));
        setLayout(new GridLayout(0, 2, 8, 8));
        addRow("Length", length);
        addRow("Reopen", reopen);
        addRow("Folding", folding);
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
