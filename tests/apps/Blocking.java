// A Swing window whose Save button sleeps for 0.6 s on the event thread, and then shows "Written".

import java.awt.FlowLayout;
import javax.swing.JButton;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.SwingUtilities;

public class Blocking {
    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(() -> {
            JFrame frame = new JFrame("Blocking");
            JLabel label = new JLabel("Ready");
            JButton save = new JButton("Save");
            save.addActionListener(event -> {
                try {
                    Thread.sleep(600);
                } catch (InterruptedException interrupted) {
                    return;
                }
                label.setText("Written");
            });
            frame.setLayout(new FlowLayout(FlowLayout.LEFT, 30, 30));
            frame.add(save);
            frame.add(label);
            frame.setSize(320, 120);
            frame.setVisible(true);
        });
    }
}
