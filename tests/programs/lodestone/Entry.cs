// Stands in for the managed half of Lodestone. Its replies have the shapes and the words of that host's source.
using System.Runtime.InteropServices;

namespace CoreLoader.Runtime;

internal static class Entry
{
    private static Game? game;

    [UnmanagedCallersOnly]
    public static int Init()
    {
        string folder = Path.GetDirectoryName(Environment.ProcessPath)!;
        string logs = Environment.GetEnvironmentVariable("CORELOADER_DATA_DIR") ?? Path.Combine(folder, "Lodestone", "Logs");
        Directory.CreateDirectory(logs);
        game = new Game(folder, logs);
        if (Environment.GetEnvironmentVariable("CORELOADER_TEST") == "1") Pipe.Open(logs, game.Log);
        return 1;
    }

    [UnmanagedCallersOnly]
    public static void Frame()
    {
        game!.Tick();
        Pipe.Answer(game.Run);
    }
}
