using WinFormsTestHarness.Core.Infrastructure;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>The ways to find an element.</summary>
public static class Strategy
{
    /// <summary>By its id: in WinForms, its Name.</summary>
    public static ElementStrategy ByAutomationId(string id) => new(StrategyKind.ByAutomationId, "id", id);

    /// <summary>By its whole name, and by its control type if that is given.</summary>
    public static ElementStrategy ByName(string name, string? controlType = null) =>
        new ElementStrategy(StrategyKind.ByName, "name", name).With("role", controlType);

    /// <summary>By its control type, such as <c>Button</c>.</summary>
    public static ElementStrategy ByControlType(string type) => new(StrategyKind.ByControlType, "role", type);

    /// <summary>By its class name.</summary>
    public static ElementStrategy ByClassName(string name) => new(StrategyKind.ByClassName, "class", name);

    /// <summary>By its path, as <c>wfth inspect point</c> prints it.</summary>
    public static ElementStrategy ByPath(string path) => new(StrategyKind.ByPath, "path", path);

    /// <summary>By a picture of it, relative to <see cref="TestHarnessConfig.ReferenceImageDir"/>.</summary>
    public static ElementStrategy ByImage(string imagePath) =>
        new(StrategyKind.ByImage, "image", Path.Combine(TestHarnessConfig.ReferenceImageDir, imagePath));

    /// <summary>By a regular expression for its text, read by OCR.</summary>
    public static ElementStrategy ByPattern(string regex) => new(StrategyKind.ByPattern, "ocr", regex);

    /// <summary>By a CSS selector, on the web.</summary>
    public static ElementStrategy ByCss(string selector) => new(StrategyKind.ByCss, "css", selector);
}
