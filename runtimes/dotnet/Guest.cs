using System;
using System.Globalization;
using System.IO;

namespace Redcheck;

/// <summary>The switch in a program that a test has started. It finds its lane by its own path, and so needs no variable.</summary>
public static class Guest
{
    /// <summary>In a lane's folder: the <see cref="Settings"/> of the trial, and a folder with a file of news from each guest.</summary>
    public const string TrialFile = "dotnet-trial", NewsFolder = "dotnet-guests";

    /// <summary>The application domain's key for saying that this process is the host.</summary>
    public const string HostKey = "Redcheck.Host";

    /// <summary>News that is no site.</summary>
    public const int Runaway = -1;

    internal static void Join()
    {
        if (AppDomain.CurrentDomain.GetData(HostKey) != null) return;
        var lane = LaneOf(AppContext.BaseDirectory) ?? Environment.GetEnvironmentVariable("REDCHECK_LANE");
        if (lane == null || !File.Exists(Path.Combine(lane, TrialFile))) return;
        var file = Path.Combine(lane, NewsFolder, Guid.NewGuid().ToString());
        var news = new StreamWriter(new FileStream(file, FileMode.Create, FileAccess.Write, FileShare.ReadWrite | FileShare.Delete));
        news.AutoFlush = true;
        Switch.OnNews = site =>
        {
            lock (news) news.Write(site.ToString(CultureInfo.InvariantCulture) + "\n");
        };
        Switch.Begin(Settings.Parse(File.ReadAllText(Path.Combine(lane, TrialFile))));
    }

    static string LaneOf(string folder)
    {
        while (!string.IsNullOrEmpty(folder) && !File.Exists(Path.Combine(folder, TrialFile))) folder = Path.GetDirectoryName(folder);
        return string.IsNullOrEmpty(folder) ? null : folder;
    }
}
