namespace ClientTests;

internal static class TestConfig
{
    public static string SampleAppPath =>
        Environment.GetEnvironmentVariable("SAMPLE_APP") ?? throw new InvalidOperationException("Set SAMPLE_APP to the sample's SampleApp.exe.");
}
