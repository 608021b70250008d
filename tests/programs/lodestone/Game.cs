using System.Globalization;
using System.Runtime.InteropServices;
using System.Text.Json.Nodes;

namespace CoreLoader.Runtime;

/// <summary>The commands, over a few variables. A mod is a file of text.</summary>
internal sealed class Game
{
    private const int LoadingFrames = 40;
    private const int FirstId = 100001;
    private static readonly string[] Commands = ["ping", "status", "mods", "call", "builtin", "global-get", "hx.dig"];

    private readonly string logFile;
    private readonly string saveFile = Path.Combine(Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData), "Deep_Cave", "gold.sav");
    private readonly nint program = NativeLibrary.GetMainProgramHandle();
    private readonly JsonObject globals = new() { ["nothing"] = null };
    private readonly JsonObject[] enemies = [new() { ["id"] = FirstId, ["hp"] = 10 }, new() { ["id"] = FirstId + 1, ["hp"] = 20 }];
    private readonly JsonArray mods = [];
    private readonly JsonArray notLoaded = [];
    private readonly Digging digging = new();
    private int frame;

    public Game(string folder, string logs)
    {
        logFile = Path.Combine(logs, "lodestone.log");
        // A game may find the folder either way.
        if (!saveFile.StartsWith(Environment.GetEnvironmentVariable("LOCALAPPDATA")!, StringComparison.OrdinalIgnoreCase)) Environment.Exit(8);
        globals["gold"] = File.Exists(saveFile) ? int.Parse(File.ReadAllText(saveFile), CultureInfo.InvariantCulture) : 0;
        foreach (string file in Directory.GetFiles(Path.Combine(folder, "Mods"), "*.dll", SearchOption.AllDirectories).Order())
        {
            string name = Path.GetFileNameWithoutExtension(file);
            string parent = Path.GetFileName(Path.GetDirectoryName(file))!;
            if (parent != "Mods" && parent != name) continue;
            string content = File.ReadAllText(file);
            Log($"found {name}");
            // The shape of this list is not known.
            if (content.EndsWith("for another game", StringComparison.Ordinal)) notLoaded.Add(name);
            if (content != "CoreModInfoAttribute") continue;
            mods.Add(new JsonObject { ["name"] = name, ["version"] = "1.0", ["file"] = Path.GetFileName(file), ["state"] = "running", ["fault"] = null, ["hooks"] = 0 });
        }
        Log($"{mods.Count} mod(s) loaded from Mods");
    }

    public void Log(string line)
    {
        using var writer = new StreamWriter(new FileStream(logFile, FileMode.Append, FileAccess.Write, FileShare.ReadWrite));
        writer.WriteLine(line);
    }

    public void Tick()
    {
        if (++frame == LoadingFrames) Log("starting mods");
        globals["clock"] = frame;
        globals["score"] = Marshal.ReadInt32(NativeLibrary.GetExport(program, "score"));
        digging.Tick();
    }

    public object? Run(string command, JsonArray args) => command switch
    {
        "status" => new { loader = "0.6.0.0", game = "Deep_Cave", gmlReady = true, abiProven = true, builtins = 2, frame, modsStarted = frame >= LoadingFrames, mods, notLoaded },
        "list-commands" => Commands.Select(name => new { name, help = name, owner = "CoreLoader" }),
        _ when frame < LoadingFrames => throw new InvalidOperationException($"{command}: the game is still loading its assets (status.modsStarted is false)"),
        "global-get" => globals[(string)args[0]!],
        "global-set" => globals[(string)args[0]!] = args[1]?.DeepClone(),
        "instance-get" => Enemy(args)[(string)args[2]!],
        "instance-set" => Enemy(args)[(string)args[2]!] = args[3]?.DeepClone(),
        "object-count" => enemies.Length,
        "builtin" when (string)args[0]! == "variable_global_exists" => globals.ContainsKey((string)args[1]!),
        "builtin" when (string)args[0]! == "variable_instance_exists" => enemies[(int)args[1]! - FirstId].ContainsKey((string)args[2]!),
        "call" => Call((string)args[0]!),
        "hx.dig" => digging.Start(args.Count > 0 ? (string)args[0]! : "soil"),
        "hx.result" => digging.Result(),
        "hx.cancel" => digging.Cancel(Log),
        _ => throw new ArgumentException($"unknown command '{command}' (list-commands lists them)"),
    };

    private JsonObject Enemy(JsonArray args)
    {
        if (args[0]!.ToString() != "o_enemy") throw new ArgumentException($"no object named '{args[0]}'");
        return enemies.ElementAtOrDefault((int)args[1]!) ?? throw new ArgumentException($"no live o_enemy[{args[1]}] (2 exist)");
    }

    private bool Call(string script)
    {
        switch (script)
        {
            case "scr_crash":
                Marshal.WriteInt32(NativeLibrary.GetExport(program, "trouble"), 1);
                break;
            case "scr_freeze":
                Thread.Sleep(Timeout.Infinite);
                break;
            case "scr_fault":
                (mods[0]!["state"], mods[0]!["fault"]) = ("faulted", "OnUpdate: NullReferenceException");
                break;
            case "scr_save":
                Directory.CreateDirectory(Path.GetDirectoryName(saveFile)!);
                File.WriteAllText(saveFile, globals["gold"]!.ToJsonString());
                Log($"saved {globals["gold"]}");
                break;
            default:
                throw new ArgumentException($"no script {script}");
        }
        return true;
    }
}
