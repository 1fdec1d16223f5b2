using System.Collections.Generic;
using System.Globalization;
using System.IO;

namespace Redcheck.Host;

/// <summary>The host's side of <see cref="Guest"/>: it tells programs of the trial, and hears what they reach.</summary>
sealed class Guests(string lane)
{
    readonly string folder = Path.Combine(lane, Guest.NewsFolder);
    readonly Dictionary<string, int> linesHeard = [];
    int site;

    public bool WasHit, RanAway;

    public bool HaveCome => linesHeard.Count > 0;

    public void Begin(Settings settings)
    {
        foreach (var file in Directory.CreateDirectory(folder).GetFiles()) file.Delete();
        File.WriteAllText(Path.Combine(lane, Guest.TrialFile), settings.ToString());
        linesHeard.Clear();
        (site, WasHit, RanAway) = (settings.Site, false, false);
    }

    /// <summary>The sites that have been reached since the last time.</summary>
    public List<int> Listen()
    {
        List<int> sites = [];
        foreach (var file in Directory.GetFiles(folder))
        {
            using var reader = new StreamReader(new FileStream(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));
            var lines = reader.ReadToEnd().Split('\n')[..^1];
            foreach (var line in lines[linesHeard.GetValueOrDefault(file)..]) sites.Add(int.Parse(line, CultureInfo.InvariantCulture));
            linesHeard[file] = lines.Length;
        }
        RanAway |= sites.RemoveAll(news => news == Guest.Runaway) > 0;
        WasHit |= sites.Contains(site);
        return sites;
    }
}
