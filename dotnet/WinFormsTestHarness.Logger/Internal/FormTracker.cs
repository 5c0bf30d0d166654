using System.ComponentModel;
using WinFormsTestHarness.Logger.Models;

namespace WinFormsTestHarness.Logger.Internal;

/// <summary>Finds the forms of the thread that started it, each time that thread falls idle.</summary>
internal sealed class FormTracker(LogPipeline pipeline, ControlWatcher controls, LoggerConfig config) : IDisposable
{
    private readonly Dictionary<Form, Subscriptions> _forms = [];
    private readonly Thread _thread = Thread.CurrentThread;
    private System.Windows.Forms.Timer? _nextLoop;
    private volatile bool _isStopped;

    public void Start()
    {
        Application.Idle += OnIdle;
        Application.ThreadExit += OnLoopEnded;
    }

    /// <summary>From another thread, it leaves the removal of handlers to the UI thread's next idle moment.</summary>
    public void Dispose()
    {
        _isStopped = true;
        Application.ThreadExit -= OnLoopEnded;
        if (Thread.CurrentThread == _thread)
        {
            Application.Idle -= OnIdle;
            _nextLoop?.Dispose();
            foreach (var form in _forms.Keys.ToArray())
            {
                Forget(form);
            }
        }
    }

    private void OnIdle(object? sender, EventArgs e) => Guard.Run(_isStopped ? Dispose : ScanOpenForms);

    // Idle's handlers go with the message loop, and an app with a login or splash form runs a second one.
    private void OnLoopEnded(object? sender, EventArgs e) => Guard.Run(() =>
    {
        if (Thread.CurrentThread == _thread && _nextLoop is null)
        {
            _nextLoop = new() { Interval = 1 };
            _nextLoop.Tick += (_, _) => Guard.Run(() =>
            {
                _nextLoop?.Dispose();
                _nextLoop = null;
                Application.Idle -= OnIdle;
                Application.Idle += OnIdle;
                OnIdle(null, EventArgs.Empty);
            });
            _nextLoop.Start();
        }
    });

    private void ScanOpenForms()
    {
        var open = Application.OpenForms;
        for (var index = 0; index < open.Count; index++)
        {
            if (open[index] is { IsDisposed: false } form && !_forms.ContainsKey(form) && !form.InvokeRequired)
            {
                Track(form);
            }
        }
    }

    private void Track(Form form)
    {
        var name = ControlInfo.NameOf(form);
        var handlers = new Subscriptions(form);
        _forms.Add(form, handlers);
        void OnClosed()
        {
            if (Forget(form) && config.TrackForms)
            {
                pipeline.Enqueue(LogEntry.FormClose(name, form.DialogResult.ToString()));
            }
        }

        handlers.On<Form, FormClosedEventArgs>(nameof(form.FormClosed), it => new FormClosedEventHandler(it), _ => OnClosed());
        handlers.On<Component>(nameof(form.Disposed), OnClosed);
        if (config.TrackForms)
        {
            var owner = form.Owner ?? form.MdiParent;
            pipeline.Enqueue(LogEntry.FormOpen(name, owner is null ? null : ControlInfo.NameOf(owner), form.Modal));
        }

        if (config.AutoWatchControls)
        {
            controls.WatchRecursive(form, name);
        }
    }

    private bool Forget(Form form)
    {
        if (!_forms.TryGetValue(form, out var handlers))
        {
            return false;
        }

        handlers.Dispose();
        controls.Release(form);
        return _forms.Remove(form);
    }
}
