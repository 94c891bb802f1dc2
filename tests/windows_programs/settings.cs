// A WinForms form whose controls draw themselves. It writes their states to settings.txt, and then exits.

using System;
using System.IO;
using System.Linq;
using System.Windows.Forms;

static class Settings
{
    [STAThread]
    static void Main()
    {
        Application.EnableVisualStyles();
        var form = new Form { Text = "Settings", Width = 520, Height = 400 };
        // As the designer does, this adds each control behind the one that follows it in the tab order.
        T Add<T>(T control, int left, int top) where T : Control
        {
            (control.Left, control.Top, control.TabIndex) = (left, top, form.Controls.Count);
            form.Controls.Add(control);
            control.BringToFront();
            return control;
        }

        Add(new Label { Text = "&Serial", Width = 60 }, 10, 40);
        var serial = Add(new TextBox { Name = "serialBox", AccessibleDescription = "On the back of the box" }, 80, 40);
        Add(new Label { Text = "Channel", Width = 60 }, 10, 70);
        var channel = Add(new ComboBox { DropDownStyle = ComboBoxStyle.DropDownList, Items = { "Stable", "Beta" } }, 80, 70);
        channel.SelectedIndex = 0;
        var chosen = "nothing";
        channel.SelectedIndexChanged += (_, _) => chosen = channel.Text;
        var statistics = Add(new CheckBox { Text = "Send s&tatistics", Checked = true, Width = 200 }, 10, 100);
        Add(new CheckBox { Text = "All folders", CheckState = CheckState.Indeterminate }, 10, 130);
        Add(new RadioButton { Text = "Everyone", Checked = true }, 10, 160);
        var me = Add(new RadioButton { Text = "Just me" }, 130, 160);
        var parts = Add(new CheckedListBox { Height = 70 }, 10, 190);
        parts.Items.Add("Core", true);
        parts.Items.Add("R&D", false);
        parts.Items.Add("Samples", CheckState.Indeterminate);

        var panel = Add(new Panel { AutoScroll = true, Height = 100 }, 280, 40);
        var options = Enumerable.Range(0, 20).Select(number => new CheckBox { Text = $"Option {number}", Top = 30 * number }).ToArray();
        panel.Controls.AddRange(options);

        var (wrap, import) = (new ToolStripMenuItem("&Word wrap") { CheckOnClick = true }, new ToolStripMenuItem("Import") { Enabled = false });
        var (bold, undo) = (new ToolStripButton("Bold") { Checked = true }, new ToolStripButton("Undo") { Enabled = false });
        form.Controls.Add(new ToolStrip(bold, undo) { Dock = DockStyle.Bottom });
        form.Controls.Add(new MenuStrip { Items = { new ToolStripMenuItem("&View", null, wrap, import) } });

        Add(new Button { Text = "Save", Name = "saveButton" }, 10, 290).Click += (_, _) =>
        {
            var ticked = parts.CheckedItems.Cast<string>().Concat(options.Where(box => box.Checked).Select(box => box.Text));
            File.WriteAllText("settings.txt", $"serial={serial.Text}; channel={chosen}; statistics={statistics.Checked}; "
                + $"me={me.Checked}; wrap={wrap.Checked}; ticked={string.Join(",", ticked)}");
            form.Close();
        };
        Application.Run(form);
    }
}
