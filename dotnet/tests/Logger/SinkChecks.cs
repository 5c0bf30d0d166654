using System.Collections.Concurrent;
using System.IO.Pipes;
using System.Text.Json.Nodes;
using WinFormsTestHarness.Logger;
using WinFormsTestHarness.Logger.Internal;
using WinFormsTestHarness.Logger.Models;
using WinFormsTestHarness.Logger.Sinks;

namespace LoggerChecks;

internal static class SinkChecks
{
    private const string Secret = "a secret for this check";

    public static void AStuckSinkHoldsNobodyUpAndTheOldestEntriesAreDropped()
    {
        var sink = new FakeSink();
        sink.Open.Reset();
        using var pipeline = new LogPipeline(sink, new FakeSink(), new() { MaxQueueSize = 2, FlushIntervalMs = 1 });
        pipeline.Enqueue(LogEntry.Custom("stuck"));
        Expect.Eventually(() => !sink.Lines.IsEmpty);
        foreach (var message in "abcde")
        {
            pipeline.Enqueue(LogEntry.Custom($"{message}"));
        }

        sink.Open.Set();
        Expect.Eventually(() => sink.Lines.Count == 4);
        Expect.Same(sink.Lines, "stuck", "TestLogger dropped 3 entries because its queue was full", "d", "e");
    }

    public static void WhatTheFirstSinkRefusesGoesToTheSecondAlsoAtTheEnd()
    {
        var fallback = new FakeSink();
        var pipeline = new LogPipeline(new FakeSink { IsBroken = true }, fallback, new() { FlushIntervalMs = int.MaxValue });
        pipeline.Enqueue(LogEntry.Custom("last"));
        pipeline.Dispose();
        Expect.Eventually(() => fallback.Lines.SequenceEqual(["last"]));
    }

    public static void AFullFileIsRenamedAndNoLineIsLost()
    {
        var path = LogFile.NewPath();
        var lines = Enumerable.Range(1, 5).Select(number => LogEntry.Custom($"{number}").ToJson()).ToList();
        using (var sink = new JsonFileLogSink(path, lines[0].Length * 2))
        {
            sink.Write(lines);
        }

        string[] files = [path.Replace("app.", "app.1."), path.Replace("app.", "app.2."), path];
        Expect.Same(files.Select(file => string.Concat(LogFile.Read(file).Select(it => it[^1]))), "12", "34", "5");
        Expect.That(File.ReadAllBytes(path) is [(byte)'{', .., (byte)'}', (byte)'\n']);
    }

    public static void TheLoggerUsesTheFileWhileThePipeIsGoneAndThenReconnects()
    {
        var (log, name) = AttachToPipe(new() { MaxReconnectAttempts = int.MaxValue });
        foreach (var round in new[] { "first", "second" })
        {
            using (var pipe = Accept(name, Secret, out var reader))
            {
                TestLogger.Log(round);
                while (LogFile.Brief(reader.ReadLine()!) != $"custom message={round}")
                {
                }
            }

            Expect.That(!log.Entries().Contains($"custom message={round}"));
        }
    }

    public static void APipeThatCannotProveTheSecretHearsNothing()
    {
        var (log, name) = AttachToPipe(new() { MaxReconnectAttempts = 0, PipeConnectTimeoutMs = 60_000 });
        TestLogger.Log("private");
        using var pipe = Accept(name, "another secret", out var reader);
        Expect.That(reader.ReadLine() is null);
        Expect.Same(log.Entries(), "custom message=private");
    }

    public static void ReconnectingStopsAfterTheLastAttempt()
    {
        var address = new PipeAddress($"LoggerChecks_{Guid.NewGuid()}", Secret);
        using var sink = new IpcLogSink(address, new() { PipeConnectTimeoutMs = 0, ReconnectIntervalMs = 0, MaxReconnectAttempts = 2 });
        for (var attempt = 0; attempt <= 2; attempt++)
        {
            sink.ConnectIfDue(default);
        }

        using var pipe = new NamedPipeServerStream(address.Name);
        sink.ConnectIfDue(default);
        // The pipe's one place is still free.
        using var other = new NamedPipeClientStream(address.Name);
        other.Connect(5000);
        Expect.That(!sink.IsConnected);
    }

    private static (LogFile Log, string Pipe) AttachToPipe(LoggerConfig config)
    {
        var nonce = PipeAddress.NewNonce();
        Environment.SetEnvironmentVariable("WFTH_SESSION_NONCE", nonce);
        Environment.SetEnvironmentVariable("WFTH_SESSION_SECRET", Secret);
        (config.RecordingEnginePid, config.ReconnectIntervalMs) = (7, 20);
        return (new LogFile(config), $"WinFormsTestHarness_7_{nonce}");
    }

    /// <summary>A recorder that can be made to go away, or to know the wrong secret.</summary>
    private static NamedPipeServerStream Accept(string name, string secret, out StreamReader reader)
    {
        var pipe = new NamedPipeServerStream(name, PipeDirection.InOut, 1, PipeTransmissionMode.Byte, PipeOptions.Asynchronous, 4096, 4096);
        Expect.That(pipe.WaitForConnectionAsync().Wait(60_000));
        reader = new StreamReader(pipe);
        void Send(string line) => pipe.Write(System.Text.Encoding.UTF8.GetBytes(line + "\n"));
        var nonce = (string)JsonNode.Parse(reader.ReadLine()!)!["nonce"]!;
        Send("""{"type":"challenge","nonce":"n"}""");
        reader.ReadLine();
        Send($$"""{"type":"sync_request","proof":"{{new PipeAddress(name, secret).Proof("server", nonce, "n")}}"}""");
        if (secret == Secret)
        {
            reader.ReadLine();
            Send("""{"type":"sync_ack"}""");
        }

        return pipe;
    }

    private sealed class FakeSink : ILogSink
    {
        public ConcurrentQueue<string> Lines { get; } = new();

        public ManualResetEventSlim Open { get; } = new(true);

        public bool IsBroken { get; init; }

        public bool IsConnected => true;

        public void ConnectIfDue(CancellationToken stop)
        {
        }

        public void Write(IReadOnlyList<string> lines)
        {
            foreach (var line in IsBroken ? throw new IOException() : lines)
            {
                Lines.Enqueue((string)JsonNode.Parse(line)!["message"]!);
            }

            Open.Wait();
        }

        public void Dispose()
        {
        }
    }
}
