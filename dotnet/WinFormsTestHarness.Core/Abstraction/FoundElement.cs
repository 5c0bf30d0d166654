using System.Drawing;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>An element as it was at one moment.</summary>
public sealed class FoundElement
{
    internal FoundElement(JsonObject node)
    {
        var rect = node.Get("rect") as JsonObject ?? [];
        int Pixels(string key) => (int)(rect.Get(key) as double? ?? 0);
        AutomationId = node.Text("automationId") ?? "";
        Name = node.Text("name") ?? "";
        ControlType = node.Text("controlType") ?? "";
        BoundingRect = new(Pixels("x"), Pixels("y"), Pixels("w"), Pixels("h"));
    }

    /// <summary>Its id, or nothing.</summary>
    public string AutomationId { get; }

    /// <summary>Its name, or nothing.</summary>
    public string Name { get; }

    /// <summary>Its UI Automation control type.</summary>
    public string ControlType { get; }

    /// <summary>Where it is on the screen, in physical pixels.</summary>
    public Rectangle BoundingRect { get; }
}
