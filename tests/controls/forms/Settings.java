import java.awt.Dimension;
import javax.swing.*;

/** Panes, tabs and dialogs in Swing. It prints what happens to it. */
public class Settings extends JFrame {
    private Settings() {
        super("Form");
        Box items = Box.createVerticalBox();
        for (int number = 1; number <= 30; number++) {
            items.add(button("Item " + number));
        }
        JScrollPane pane = new JScrollPane(items);
        pane.setPreferredSize(new Dimension(400, 100));
        JButton save = button("Save");
        save.setToolTipText("Writes the file");
        JTextField city = new JTextField();
        JLabel label = new JLabel("City");
        label.setLabelFor(city);
        JTabbedPane tabs = new JTabbedPane();
        tabs.add("First", button("On first"));
        tabs.add("Second", button("On second"));
        JComboBox<String> colour = new JComboBox<>(new String[] {"Red", "Green", "Blue"});
        for (int number = 1; number <= 20; number++) {
            colour.addItem("Shade " + number);
        }
        colour.addActionListener(event -> System.out.println("colour " + colour.getSelectedItem()));
        JComboBox<String> pull = new JComboBox<>(new String[] {"Unchanged", "Pull Up", "Pull Down"});
        JTable table = new JTable(new String[][] {{"Pull", "Unchanged"}}, new String[] {"Name", "Value"});
        table.getColumnModel().getColumn(1).setCellEditor(new DefaultCellEditor(pull));
        table.getModel().addTableModelListener(event -> System.out.println("pull " + table.getValueAt(0, 1)));
        Box content = Box.createVerticalBox();
        for (JComponent part : new JComponent[] {
            pane, save, label, city, new JToggleButton("Bold", true), tabs, colour, table, new JTree(),
            opener(),
        }) {
            content.add(part);
        }
        add(content);
        setJMenuBar(new JMenuBar());
        JMenu file = getJMenuBar().add(new JMenu("File"));
        file.add("Import").setEnabled(false);
        file.add("Export").addActionListener(event -> System.out.println("clicked Export"));
        pack();
        setLocation(260, 120);
        System.out.println("home " + System.getProperty("user.home").equals(System.getenv("HOME")));
    }

    private static JButton button(String name) {
        JButton button = new JButton(name);
        button.addActionListener(event -> System.out.println("clicked " + name));
        return button;
    }

    private JButton opener() {
        JButton button = button("Ask");
        button.addActionListener(event -> {
            JDialog dialog = new JDialog(this, "Question", true);
            dialog.add(button("In Question"));
            dialog.pack();
            dialog.setVisible(true);
        });
        return button;
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Settings().setVisible(true));
    }
}
