namespace CoreLoader.Runtime;

/// <summary>An action, with the tickets of Lodestone's harness, less the keys that describe its game's player.</summary>
internal sealed class Digging
{
    private int seq;
    private int frames;
    private int length;
    private string ground = "";
    private string? note;

    private bool IsRunning => frames < length;

    public void Tick() => frames += IsRunning ? 1 : 0;

    public object Start(string where)
    {
        if (IsRunning) throw new InvalidOperationException($"action {seq} (dig) is still running; poll hx.result {seq}");
        if (where == "wall") throw new InvalidOperationException("the cell is blocked");
        (ground, frames, note) = (where, 0, null);
        length = where switch { "abyss" => int.MaxValue, "clay" => 300, _ => 10 };
        return new { seq = ++seq, kind = "dig", what = ground, poll = $"hx.result {seq}", extra = (object?)null };
    }

    public object Result()
    {
        if (ground == "lava") Cancel();
        if (IsRunning) return new { seq, done = false, kind = "dig", what = ground, frames, waitsLeft = 0 };
        string? error = ground == "rock" ? "the spade broke" : null;
        return new { seq, done = true, kind = "dig", what = ground, timedOut = ground == "sand", frames, note, error, extra = new { depth = 3 } };
    }

    public object Cancel(Action<string>? log = null)
    {
        if (!IsRunning) return new { cancelled = false };
        log?.Invoke("dig cancelled");
        (length, note) = (frames, "cancelled");
        return new { cancelled = true, seq };
    }
}
