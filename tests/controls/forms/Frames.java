import javax.swing.*;

/** Two inner frames in Swing, of which one covers the other's button. */
public class Frames extends JFrame {
    private Frames() {
        super("Form");
        setContentPane(new JDesktopPane());
        addFrame("Paste", "Discard", 10);
        addFrame("Result", "Keep", 50);
        setSize(400, 300);
    }

    private void addFrame(String title, String text, int corner) {
        JInternalFrame frame = new JInternalFrame(title);
        JButton button = new JButton(text);
        button.addActionListener(event -> System.out.println("clicked " + text));
        frame.add(button);
        frame.setBounds(corner, corner, 250, 180);
        add(frame);
        frame.setVisible(true);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> new Frames().setVisible(true));
    }
}
