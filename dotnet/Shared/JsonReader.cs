using System.Globalization;
using System.Text;

namespace WinFormsTestHarness.Shared;

/// <summary>Reads JSON into <see cref="JsonObject"/>, lists, strings, doubles and booleans.</summary>
internal sealed class JsonReader
{
    private const int MaxDepth = 64;

    private readonly string _json;
    private int _at;

    private JsonReader(string json) => _json = json;

    /// <exception cref="FormatException">The line is not one JSON object.</exception>
    public static JsonObject ReadObject(string line)
    {
        var reader = new JsonReader(line.TrimEnd());
        return reader.Value(0) is JsonObject members && reader._at == reader._json.Length ? members : throw reader.Mistake();
    }

    private object? Value(int depth)
    {
        if (depth > MaxDepth)
        {
            throw Mistake();
        }

        if (Take("{"))
        {
            var members = new JsonObject();
            Sequence("}", () =>
            {
                var key = Take("\"") ? RestOfString() : throw Mistake();
                members[key] = Take(":") ? Value(depth + 1) : throw Mistake();
            });
            return members;
        }

        if (Take("["))
        {
            var items = new List<object?>();
            Sequence("]", () => items.Add(Value(depth + 1)));
            return items;
        }

        return Take("\"") ? RestOfString() : Take("true") ? true : Take("false") ? false : Take("null") ? null : Number();
    }

    private void Sequence(string close, Action readItem)
    {
        if (Take(close))
        {
            return;
        }

        do
        {
            readItem();
        }
        while (Take(","));
        if (!Take(close))
        {
            throw Mistake();
        }
    }

    private double Number()
    {
        var start = _at;
        while (_at < _json.Length && _json[_at] is (>= '0' and <= '9') or '-' or '+' or '.' or 'e' or 'E')
        {
            _at++;
        }

        var digits = _json.Substring(start, _at - start);
        return double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number) ? number : throw Mistake();
    }

    private string RestOfString()
    {
        var text = new StringBuilder();
        for (var c = Next(); c != '"'; c = Next())
        {
            text.Append(c == '\\' ? Escaped() : c);
        }

        return text.ToString();
    }

    private char Escaped() => Next() switch
    {
        'b' => '\b',
        'f' => '\f',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'u' => (char)ushort.Parse(new string([Next(), Next(), Next(), Next()]), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture),
        var c => c,
    };

    private char Next() => _at < _json.Length ? _json[_at++] : throw Mistake();

    private bool Take(string token)
    {
        while (_at < _json.Length && char.IsWhiteSpace(_json[_at]))
        {
            _at++;
        }

        var isNext = string.CompareOrdinal(_json, _at, token, 0, token.Length) == 0;
        _at += isNext ? token.Length : 0;
        return isNext;
    }

    private FormatException Mistake() => new($"not a JSON object, at character {_at + 1}");
}
