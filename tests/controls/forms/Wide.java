import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.FlowLayout;
import javax.swing.*;

/** A form in Swing that is wider than its window, with a copy that is never laid out. It prints each value. */
public class Wide extends JFrame {
    private Wide() {
        super("Form");
        JPanel page = new JPanel(new BorderLayout());
        // The second takes the place of the first, which stays a child with no size.
        page.add(form());
        page.add(form());
        add(new JScrollPane(page));
        setSize(400, 200);
    }

    private static JPanel form() {
        JPanel first = row();
        addField(first, "Method:", 10);
        first.add(Box.createRigidArea(new Dimension(110, 1)));
        addField(first, "Content encoding of the body:", 10);
        JPanel second = row();
        addField(second, "Path:", 50);
        JPanel form = new JPanel();
        form.setLayout(new BoxLayout(form, BoxLayout.Y_AXIS));
        form.add(first);
        form.add(second);
        return form;
    }

    private static JPanel row() {
        return new JPanel(new FlowLayout(FlowLayout.LEFT));
    }

    private static void addField(JPanel row, String text, int columns) {
        JLabel label = new JLabel(text);
        JTextField field = new JTextField(columns);
        field.addCaretListener(event -> System.out.println(text + " " + field.getText()));
        label.setLabelFor(field);
        row.add(label);
        row.add(field);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Wide().setVisible(true));
    }
}
