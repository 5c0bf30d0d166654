using System.Globalization;
using System.Security.Cryptography;
using System.Text;

namespace WinFormsTestHarness.Logger.Sinks;

/// <summary>The recorder's pipe, and the secret that each end proves to the other.</summary>
internal sealed class PipeAddress(string name, string secret)
{
    public string Name => name;

    public static PipeAddress? FromEnvironment(int? recorderPid)
    {
        var pid = recorderPid?.ToString(CultureInfo.InvariantCulture) ?? Variable("WFTH_RECORDER_PID");
        return pid is not null && Variable("WFTH_SESSION_NONCE") is { } nonce && Variable("WFTH_SESSION_SECRET") is { } secret
            ? new($"WinFormsTestHarness_{pid}_{nonce}", secret)
            : null;
    }

    public static string NewNonce()
    {
        var bytes = new byte[16];
        using var random = RandomNumberGenerator.Create();
        random.GetBytes(bytes);
        return Hex(bytes);
    }

    /// <summary>What the "client" or the "server" answers, for one pair of nonces.</summary>
    public string Proof(string role, string clientNonce, string serverNonce)
    {
        using var hmac = new HMACSHA256(Encoding.UTF8.GetBytes(secret));
        return Hex(hmac.ComputeHash(Encoding.UTF8.GetBytes($"{role}\n{clientNonce}\n{serverNonce}")));
    }

    private static string? Variable(string name) => Environment.GetEnvironmentVariable(name) is { Length: > 0 } value ? value : null;

    private static string Hex(byte[] bytes) => string.Concat(bytes.Select(it => it.ToString("x2", CultureInfo.InvariantCulture)));
}
