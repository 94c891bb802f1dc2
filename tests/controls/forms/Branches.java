import javax.swing.*;
import javax.swing.tree.DefaultMutableTreeNode;

/** A tree in Swing whose root and only branch are scrolled out of view. It prints each row that is selected. */
public class Branches {
    private static void show() {
        DefaultMutableTreeNode root = new DefaultMutableTreeNode("Models");
        DefaultMutableTreeNode branch = new DefaultMutableTreeNode("Trees");
        root.add(branch);
        for (int number = 0; number < 40; number++) {
            branch.add(new DefaultMutableTreeNode("J" + number));
        }
        JTree tree = new JTree(root);
        tree.expandRow(1);
        tree.addTreeSelectionListener(event -> System.out.println("chose " + tree.getLastSelectedPathComponent()));
        JFrame frame = new JFrame("Form");
        frame.add(new JScrollPane(tree));
        frame.setSize(300, 200);
        frame.setVisible(true);
        tree.scrollRowToVisible(41);
    }

    public static void main(String[] arguments) {
        SwingUtilities.invokeLater(Branches::show);
    }
}
