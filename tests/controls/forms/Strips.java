import javax.swing.*;

/** A menu, tabs and a slider in Swing. It prints the slider's value. */
public class Strips extends JFrame {
    private Strips() {
        super("Form");
        JSlider size = new JSlider(0, 100, 23);
        size.addChangeListener(event -> System.out.println("size " + size.getValue()));
        JPanel page = new JPanel();
        page.add(new JLabel("Size"));
        page.add(size);
        JTabbedPane tabs = new JTabbedPane();
        tabs.addTab("Atoms", page);
        tabs.addTab("Bonds", new JPanel());
        add(tabs);
        JMenu menu = new JMenu("Display");
        menu.add("Refresh").addActionListener(event -> System.out.println("refreshed"));
        setJMenuBar(new JMenuBar());
        getJMenuBar().add(menu);
        setSize(400, 200);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Strips().setVisible(true));
    }
}
