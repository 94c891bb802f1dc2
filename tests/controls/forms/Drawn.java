import javax.swing.*;

/** A menu and a short list that Swing draws inside its window. It prints what is chosen. */
public class Drawn extends JFrame {
    private Drawn() {
        super("Form");
        setJMenuBar(new JMenuBar());
        JMenu options = getJMenuBar().add(new JMenu("Options"));
        for (String name : new String[] {"Wrap lines", "Show hidden files", "Keep backups"}) {
            options.add(new JCheckBoxMenuItem(name)).addActionListener(event -> System.out.println("chose " + name));
        }
        JComboBox<String> cache = new JComboBox<>(new String[] {"Always", "No"});
        cache.addActionListener(event -> System.out.println("cache " + cache.getSelectedItem()));
        cache.setBounds(320, 100, 140, 26);
        JLabel label = new JLabel("Cache:");
        label.setBounds(250, 100, 60, 25);
        setLayout(null);
        add(label);
        add(cache);
        setSize(520, 320);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Drawn().setVisible(true));
    }
}
