import java.awt.EventQueue;
import java.awt.FileDialog;
import java.awt.Frame;

/** Opens AWT's file dialog, which is one of GTK's, and prints the file that was chosen. */
public class Chooser {
    public static void main(String[] arguments) {
        EventQueue.invokeLater(() -> {
            FileDialog dialog = new FileDialog((Frame) null, "Form", FileDialog.SAVE);
            dialog.setVisible(true);
            System.out.println("chose " + dialog.getFile());
        });
    }
}
