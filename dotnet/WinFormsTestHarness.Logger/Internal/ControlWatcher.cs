using System.ComponentModel;
using WinFormsTestHarness.Logger.Models;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>Keeps handlers on exactly those controls, menus and items that open forms hold. For the UI thread.</summary>
internal sealed class ControlWatcher(LogPipeline pipeline, PasswordDetector passwords, int maxDepth)
{
    private readonly Dictionary<Component, Watch> _watches = [];

    public void WatchRecursive(Form form, string formName) => Acquire(form, formName, 0, null);

    /// <summary>Lets go of a component once, and of all below it if nothing else holds it.</summary>
    public void Release(Component component)
    {
        if (_watches.TryGetValue(component, out var watch) && --watch.Holders == 0)
        {
            _watches.Remove(component);
            watch.Handlers.Dispose();
            foreach (var child in watch.Children)
            {
                Release(child);
            }
        }
    }

    private void Acquire(Component component, string form, int depth, string? hostName)
    {
        // Several controls may share a context menu.
        if (_watches.TryGetValue(component, out var known))
        {
            known.Holders++;
            return;
        }

        var watch = new Watch(new Subscriptions(component), form, depth);
        _watches.Add(component, watch);
        Guard.Run(() =>
        {
            var info = ControlInfo.Of(component, hostName, form, passwords);
            new ControlEvents(info, watch.Handlers, pipeline, passwords).Subscribe(component);
        });
        Guard.Run(() => FollowChildren(component, watch));
    }

    private void FollowChildren(Component component, Watch watch)
    {
        switch (component)
        {
            case ToolStripControlHost host:
                Adopt(watch, host.Control, host.Name);
                break;
            case ToolStripDropDownItem item:
                // Asking for the drop-down of an item that has none would make one.
                Adopt(watch, item.HasDropDownItems ? item.DropDown : null);
                watch.Handlers.On<ToolStripDropDownItem>(nameof(item.DropDownOpened), () => Adopt(watch, item.DropDown));
                break;
            case ToolStrip strip:
                AdoptAll(watch, strip.Items);
                watch.Handlers.On<ToolStrip, ToolStripItemEventArgs>(nameof(strip.ItemAdded), it => new ToolStripItemEventHandler(it), e => Adopt(watch, e.Item));
                watch.Handlers.On<ToolStrip, ToolStripItemEventArgs>(nameof(strip.ItemRemoved), it => new ToolStripItemEventHandler(it), e => Disown(watch, e.Item));
                break;
            // The text box inside a spin box would report each change a second time.
            case Control parent and not UpDownBase:
                AdoptAll(watch, parent.Controls);
                watch.Handlers.On<Control, ControlEventArgs>(nameof(parent.ControlAdded), it => new ControlEventHandler(it), e => Adopt(watch, e.Control));
                watch.Handlers.On<Control, ControlEventArgs>(nameof(parent.ControlRemoved), it => new ControlEventHandler(it), e => Disown(watch, e.Control));
                break;
        }

        if (component is Control control)
        {
            var menu = control.ContextMenuStrip;
            Adopt(watch, menu);
            watch.Handlers.On<Control>(nameof(control.ContextMenuStripChanged), () =>
            {
                Disown(watch, menu);
                Adopt(watch, menu = control.ContextMenuStrip);
            });
        }
    }

    private void AdoptAll(Watch parent, System.Collections.IEnumerable children)
    {
        foreach (var child in children.OfType<Component>().ToArray())
        {
            Adopt(parent, child);
        }
    }

    // A form inside another is among the open forms, and is watched as one.
    private void Adopt(Watch parent, Component? child, string? hostName = null)
    {
        if (child is not (null or Form) && parent.Holders > 0 && parent.Depth < maxDepth && parent.Children.Add(child))
        {
            Acquire(child, parent.Form, parent.Depth + 1, hostName);
        }
    }

    private void Disown(Watch parent, Component? child)
    {
        if (child is not null && parent.Holders > 0 && parent.Children.Remove(child))
        {
            Release(child);
        }
    }

    private sealed class Watch(Subscriptions handlers, string form, int depth)
    {
        public Subscriptions Handlers => handlers;

        public string Form => form;

        public int Depth => depth;

        public HashSet<Component> Children { get; } = [];

        public int Holders { get; set; } = 1;
    }
}
