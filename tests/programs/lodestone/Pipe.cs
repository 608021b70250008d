using System.Collections.Concurrent;
using System.IO.Pipes;
using System.Runtime.InteropServices;
using System.Text.Json;
using System.Text.Json.Nodes;
using Microsoft.Win32.SafeHandles;

namespace CoreLoader.Runtime;

/// <summary>A thread for each client, which reads a request only once the game's thread has answered the last.</summary>
internal static class Pipe
{
    private static readonly ConcurrentQueue<(JsonNode Request, TaskCompletionSource<string> Reply)> Queued = new();

    public static void Open(string logs, Action<string> log)
    {
        string name = $"coreloader-{Environment.ProcessId}";
        File.WriteAllText(Path.Combine(logs, "testhost.pipe"), name);
        Begin(() => Admit(name, log));
        log("test host ON");
    }

    public static void Answer(Func<string, JsonArray, object?> run)
    {
        for (int left = Queued.Count; left > 0 && Queued.TryDequeue(out var next); left--)
        {
            JsonNode? id = next.Request["id"];
            object reply;
            try
            {
                reply = new { id, ok = true, result = run((string)next.Request["cmd"]!, next.Request["args"]?.AsArray() ?? []) };
            }
            catch (Exception error) when (error is ArgumentException or InvalidOperationException)
            {
                reply = new { id, ok = false, error = error.Message };
            }
            next.Reply.SetResult(JsonSerializer.Serialize(reply));
        }
    }

    private static void Begin(ThreadStart work) => new Thread(work) { IsBackground = true }.Start();

    private static void Admit(string name, Action<string> log)
    {
        const int PipeIsLocal = 229;
        while (true)
        {
            var pipe = new NamedPipeServerStream(name, PipeDirection.InOut, -1, PipeTransmissionMode.Byte, PipeOptions.CurrentUserOnly);
            pipe.WaitForConnection();
            try
            {
                if (GetNamedPipeClientComputerNameW(pipe.SafePipeHandle, new char[256], 512) == 0 && Marshal.GetLastPInvokeError() == PipeIsLocal)
                {
                    Begin(() => Converse(pipe));
                    continue;
                }
            }
            catch (EntryPointNotFoundException missing)
            {
                log($"pipe accept failed: {missing.Message}");
            }
            pipe.Dispose();
        }
    }

    private static void Converse(NamedPipeServerStream pipe)
    {
        using var reader = new StreamReader(pipe);
        using var writer = new StreamWriter(pipe) { AutoFlush = true, NewLine = "\n" };
        while (reader.ReadLine() is { } line)
        {
            var reply = new TaskCompletionSource<string>(TaskCreationOptions.RunContinuationsAsynchronously);
            Queued.Enqueue((JsonNode.Parse(line)!, reply));
            if (reply.Task.Wait(TimeSpan.FromMinutes(10))) writer.WriteLine(reply.Task.Result);
        }
    }

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode, ExactSpelling = true, SetLastError = true)]
    private static extern int GetNamedPipeClientComputerNameW(SafePipeHandle pipe, char[] name, uint size);
}
