import java.awt.*;
import java.awt.event.*;
import java.awt.image.BufferedImage;

/** An AWT app that lives in the tray, and prints what is done to it. */
public class Sync {
    static MenuItem add(Menu menu, String label) {
        MenuItem item = menu.add(new MenuItem(label));
        item.addActionListener(event -> System.out.println("Sync: " + label));
        return item;
    }

    public static void main(String[] arguments) throws AWTException {
        PopupMenu menu = new PopupMenu();
        add(menu, "Open folder");
        add(menu, "Upload").setEnabled(false);
        Menu mode = new Menu("Mode");
        menu.add(mode);
        add(mode, "Fast");
        add(mode, "Slow");
        menu.add(new MenuItem("Leave")).addActionListener(event -> System.exit(0));
        TrayIcon icon = new TrayIcon(new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB), "Sync", menu);
        icon.addMouseListener(new MouseAdapter() {
            @Override
            public void mouseClicked(MouseEvent event) {
                if (event.getButton() == MouseEvent.BUTTON1) System.out.println("Sync: activated");
            }
        });
        SystemTray.getSystemTray().add(icon);
    }
}
