// A WinForms form that writes what it received to order.txt, and then exits.

using System;
using System.IO;
using System.Windows.Forms;

static class Order
{
    [STAThread]
    static void Main()
    {
        Application.EnableVisualStyles();
        var customer = new TextBox { Width = 240 };
        var wrap = new CheckBox { Text = "Gift wrap", AutoSize = true };
        var send = new Button { Text = "Send order", AutoSize = true };
        var rows = new FlowLayoutPanel { Dock = DockStyle.Fill, FlowDirection = FlowDirection.TopDown, Padding = new(12) };
        rows.Controls.AddRange([wrap, new Label { Text = "Customer", AutoSize = true }, customer, send]);
        var form = new Form { Text = "New order", Controls = { rows } };
        send.Click += (_, _) =>
        {
            File.WriteAllText("order.txt", $"customer={customer.Text}; wrap={wrap.Checked}; runtime={Environment.Version.Major}");
            form.Close();
        };
        Application.Run(form);
    }
}
