import java.awt.Button;
import java.awt.Checkbox;
import java.awt.Choice;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.FlowLayout;
import java.awt.Frame;
import java.awt.Menu;
import java.awt.MenuBar;
import java.awt.TextField;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.stream.IntStream;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JMenu;
import javax.swing.JMenuBar;
import javax.swing.JMenuItem;
import javax.swing.JPasswordField;
import javax.swing.JPopupMenu;
import javax.swing.JScrollPane;
import javax.swing.JSlider;
import javax.swing.JSpinner;
import javax.swing.JTabbedPane;
import javax.swing.JTable;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.JTree;
import javax.swing.SpinnerNumberModel;
import javax.swing.SwingUtilities;
import javax.swing.table.DefaultTableModel;
import javax.swing.tree.DefaultMutableTreeNode;

/** The form of form.tcl in Swing, or with the argument `awt` a smaller one in plain AWT. */
public final class Form {
    private Form() {}

    private static <T extends Component> T named(String name, T component) {
        component.setName(name);
        return component;
    }

    private static String[] numbered(String word, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(it -> word + " " + it).toArray(String[]::new);
    }

    private static Box holding(Box box, Component... children) {
        for (Component child : children) {
            box.add(child);
        }
        return box;
    }

    private static Box row(Component... children) {
        return holding(Box.createHorizontalBox(), children);
    }

    private static JScrollPane scrolled(JComponent child) {
        JScrollPane pane = new JScrollPane(child);
        pane.setPreferredSize(new Dimension(180, 150));
        return pane;
    }

    private static JButton button(String label, String says) {
        JButton button = new JButton(label);
        button.addActionListener(event -> System.out.println(says));
        return button;
    }

    private static JMenuItem entry(String label) {
        JMenuItem item = new JMenuItem(label);
        item.addActionListener(event -> System.out.println("picked " + label));
        return item;
    }

    private static JMenuBar menus() {
        JMenuBar bar = new JMenuBar();
        JMenu file = bar.add(new JMenu("File"));
        file.add(entry("Open"));
        file.add(entry("Print")).setEnabled(false);
        file.add(new JMenu("Recent")).add(entry("notes"));
        return bar;
    }

    private static JLabel pad() {
        JLabel pad = new JLabel("<html><b>P</b>ad");
        pad.setComponentPopupMenu(new JPopupMenu());
        pad.getComponentPopupMenu().add(entry("Inspect"));
        pad.addMouseListener(new MouseAdapter() {
            @Override
            public void mousePressed(MouseEvent event) {
                if (event.getButton() == MouseEvent.BUTTON1) {
                    System.out.println(event.getClickCount() == 1 ? "single" : "double");
                }
            }
        });
        return pad;
    }

    private static JTree tree() {
        DefaultMutableTreeNode food = new DefaultMutableTreeNode("food");
        DefaultMutableTreeNode branch = food;
        for (String name : new String[] {"fruit", "citrus", "lime"}) {
            DefaultMutableTreeNode twig = new DefaultMutableTreeNode(name);
            branch.add(twig);
            branch = twig;
        }
        food.add(new DefaultMutableTreeNode("salt"));
        return new JTree(food);
    }

    private static void showSwing(int rows) {
        JTabbedPane pages = named("pages", new JTabbedPane());
        pages.addTab("First", new JLabel("first page"));
        pages.addTab("Second", new JLabel("second page"));
        JTabbedPane tabs = named("tabs", new JTabbedPane(JTabbedPane.TOP, JTabbedPane.SCROLL_TAB_LAYOUT));
        for (String title : numbered("Sheet", 14)) {
            tabs.addTab(title, new JLabel(title.replace("Sheet", "page")));
        }
        tabs.setPreferredSize(new Dimension(200, 60));
        DefaultTableModel parts = new DefaultTableModel(new String[] {"Part", "Stock"}, 0);
        Box far = Box.createVerticalBox();
        for (int number = 1; number <= rows; number++) {
            parts.addRow(new Object[] {"part " + number, number * 2});
            if (number <= 30) {
                far.add(button("far " + number, "pressed " + number));
            }
        }
        JButton locked = new JButton("Locked");
        locked.setEnabled(false);
        JFrame window = new JFrame("Form");
        window.setJMenuBar(menus());
        window.add(holding(
                Box.createVerticalBox(),
                row(named("name", new JTextField()), named("secret", new JPasswordField()),
                        button("Apply", "applied"), locked),
                row(new JCheckBox("Bold"), pad(), named("size", new JComboBox<>(numbered("size", 60))),
                        named("count", new JSpinner(new SpinnerNumberModel(0, 0, 99, 1))),
                        named("volume", new JSlider(0, 500, 0)), pages),
                row(scrolled(named("fruit", new JList<>(numbered("fruit", 80)))),
                        scrolled(named("parts", new JTable(parts))), scrolled(far), scrolled(tree())),
                row(scrolled(named("notes", new JTextArea())), tabs)));
        window.pack();
        window.setVisible(true);
    }

    private static void showAwt() {
        Frame window = new Frame("Form");
        window.setMenuBar(new MenuBar());
        Menu file = window.getMenuBar().add(new Menu("File"));
        Menu recent = new Menu("Recent");
        recent.add("notes");
        recent.addActionListener(event -> System.out.println("picked " + event.getActionCommand()));
        file.add(recent);
        Button apply = new Button("Apply");
        apply.addActionListener(event -> System.out.println("applied"));
        Choice size = named("size", new Choice());
        java.awt.List fruit = named("fruit", new java.awt.List(5));
        for (int number = 1; number <= 60; number++) {
            size.add("size " + number);
            fruit.add("fruit " + number);
        }
        window.setLayout(new FlowLayout());
        for (Component it : new Component[] {named("name", new TextField(9)), apply, new Checkbox("Bold"), size, fruit}) {
            window.add(it);
        }
        window.pack();
        window.setVisible(true);
    }

    public static void main(String[] arguments) {
        String first = arguments.length > 0 ? arguments[0] : "200";
        SwingUtilities.invokeLater(first.equals("awt") ? Form::showAwt : () -> showSwing(Integer.parseInt(first)));
    }
}
