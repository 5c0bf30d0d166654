namespace SampleApp;

internal sealed record Customer
{
    public const string ByPhone = "電話";
    public const string ByMail = "メール";

    public static readonly string[] Categories = ["個人", "法人", "官公庁"];

    private static readonly (string Name, string Category, bool Active, string Contact)[] Known =
    [
        ("田中太郎", "個人", true, ByPhone),
        ("見本花子", "法人", true, ByMail),
        ("試験一郎", "個人", true, ByPhone),
        ("架空商事", "法人", false, ByMail),
        ("仮名次郎", "官公庁", true, ByPhone),
        ("例示三郎", "個人", true, ByMail),
        ("見本工業", "法人", true, ByPhone),
        ("Sample Taro", "個人", false, ByMail),
    ];

    public required int Id { get; init; }

    public string Name { get; init; } = "";

    public string Phone { get; init; } = "";

    public string Email { get; init; } = "";

    public string Category { get; init; } = Categories[0];

    public bool Active { get; init; } = true;

    public string Contact { get; init; } = ByPhone;

    public DateOnly Since { get; init; } = new(2024, 4, 1);

    /// <summary>The known customers, followed by generated ones up to <paramref name="count"/>.</summary>
    public static IEnumerable<Customer> Samples(int count) =>
        Enumerable.Range(1, Math.Max(count, Known.Length)).Select(Sample);

    private static Customer Sample(int id)
    {
        var generated = new Customer { Id = id, Name = $"顧客{id:00000}", Phone = $"000-0000-{id:0000}", Email = $"user{id}@example.com" };
        if (id > Known.Length)
        {
            return generated;
        }

        var (name, category, active, contact) = Known[id - 1];
        return generated with { Name = name, Category = category, Active = active, Contact = contact, Since = new(2024, 1, id) };
    }
}
