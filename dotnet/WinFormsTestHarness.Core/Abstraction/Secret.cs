using WinFormsTestHarness.Core.Exceptions;
using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Abstraction;

/// <summary>A password or the like. It is scrubbed from the journal and from exceptions, and its field is blanked in pictures.</summary>
/// <param name="name">What is written in its place.</param>
/// <param name="value">What is typed.</param>
public sealed class Secret(string name, string value)
{
    /// <summary>What is written in its place.</summary>
    public string Name => name;

    /// <summary>The secret in an environment variable.</summary>
    public static Secret FromEnvironment(string name) => new(
        name, Environment.GetEnvironmentVariable(name) ?? throw new WinFormsTestHarnessException($"The secret {name} is not set in the environment."));

    /// <summary>The value itself, for an argument or a variable of the app. List the secret in LaunchConfig.Secrets too.</summary>
    public string Reveal() => value;

    /// <summary>Its stand-in.</summary>
    public override string ToString() => "${secret." + name + "}";

    internal JsonObject ToRequest() => new() { ["name"] = name, ["value"] = value };
}
