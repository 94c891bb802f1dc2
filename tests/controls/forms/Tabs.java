import java.awt.GridLayout;
import java.awt.event.ActionEvent;
import javax.swing.*;

/** A form in Swing on a tab far to the right. Its text areas pass the focus on only after the keys that are queued. */
public class Tabs extends JFrame {
    private static final long STORING_NANOSECONDS = 200_000_000;

    private Tabs() {
        super("Form");
        JPanel form = new JPanel(new GridLayout(0, 2));
        for (String text : new String[] {"Title", "Publisher", "Year"}) {
            JTextArea field = new JTextArea();
            field.getActionMap().put("insert-tab", new AbstractAction() {
                public void actionPerformed(ActionEvent event) {
                    for (long end = System.nanoTime() + STORING_NANOSECONDS; System.nanoTime() < end;) Thread.onSpinWait();
                    SwingUtilities.invokeLater(field::transferFocus);
                }
            });
            JLabel label = new JLabel(text);
            label.setLabelFor(field);
            form.add(label);
            form.add(field);
        }
        JTabbedPane tabs = new JTabbedPane();
        tabs.addTab("A first tab with a title that is very long indeed", new JPanel());
        tabs.addTab("Book", new JScrollPane(form));
        tabs.setSelectedIndex(1);
        add(tabs);
        setSize(600, 200);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Tabs().setVisible(true));
    }
}
