using WinFormsTestHarness.Shared;

namespace WinFormsTestHarness.Core.Exceptions;

/// <summary>The element could not be operated, or did not take the input.</summary>
public sealed class ActionFailedException : WinFormsTestHarnessException
{
    internal ActionFailedException(JsonObject failure)
        : base(failure)
    {
    }
}
