# A client of modproof's test host, for Windows PowerShell 5.1 and PowerShell 7. One file: copy it next to your script.
Set-StrictMode -Version 3

# The host answers for an expired request itself, so its answer gets this long to arrive.
$graceSeconds = 2

function Get-LaunchedEndpoint {
    [OutputType([string])]
    param()
    $data = $env:MODPROOF_DATA_DIR
    if (-not $data) {
        $data = [IO.Path]::Combine([Environment]::GetFolderPath('LocalApplicationData', 'DoNotVerify'), 'modproof')
    }
    # That of the working folder or a folder above it, or else the only one that there is.
    $slashed = { param($path) "$path".Replace('\', '/').TrimEnd('/') + '/' }
    $here, $ownHome = (& $slashed $PWD.ProviderPath), (& $slashed $HOME)
    $above, $others = @(), @()
    foreach ($folder in Get-ChildItem -LiteralPath $data -Filter 'launch*' -Directory -ErrorAction Ignore) {
        $file = [IO.Path]::Combine($folder.FullName, 'launch.json')
        if (-not [IO.File]::Exists($file)) { continue }
        $record = [IO.File]::ReadAllText($file) | ConvertFrom-Json
        $project = & $slashed $record.project
        if ($here -eq $project -or ($here.StartsWith($project) -and -not $ownHome.StartsWith($project))) {
            $above += $record
        } else {
            $others += $record
        }
    }
    $chosen = @(if ($above) { $above | Sort-Object { $_.project.Length } | Select-Object -Last 1 } else { $others })
    if ($chosen.Count -ne 1 -or -not $chosen[0].endpoint) {
        throw [IO.IOException] 'no game is running for this folder: start one with `modproof launch --test-host`'
    }
    $chosen[0].endpoint
}

function Send-Line {
    [OutputType([string])]
    param([string] $Endpoint, [string] $Line, [double] $TimeoutSec)
    # On Linux, the class takes the path of a socket.
    $pipe = [IO.Pipes.NamedPipeClientStream]::new('.', ($Endpoint -replace '^\\\\\.\\pipe\\'), 'InOut', 'Asynchronous')
    try {
        try { $pipe.Connect(2000) } catch { throw [IO.IOException] "cannot reach ${Endpoint}: is the game running?" }
        $bytes = [Text.Encoding]::UTF8.GetBytes("$Line`n")
        $pipe.Write($bytes, 0, $bytes.Length)
        $answer = [IO.StreamReader]::new($pipe).ReadLineAsync()
        if (-not $answer.Wait([TimeSpan]::FromSeconds($TimeoutSec + $graceSeconds))) {
            throw [TimeoutException] "the game did not answer within $TimeoutSec s"
        }
        if ($null -eq $answer.Result) { throw [IO.IOException] 'the game closed the connection' }
        $answer.Result
    } finally {
        $pipe.Dispose()
    }
}

<#
.SYNOPSIS
Sends one command to the game and returns its result. Throws the host's error.
.EXAMPLE
Invoke-Modproof read 'car[player].speed'
#>
function Invoke-Modproof {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory, Position = 0)] [string] $Command,
        [Parameter(ValueFromRemainingArguments)] [AllowNull()] [object[]] $Arguments = @(),
        # The instance to call as: an id, or 'current'.
        [object] $As = $null,
        [ValidateRange(1, 600)] [double] $TimeoutSec = 30,
        [string] $Endpoint = (Get-LaunchedEndpoint)
    )
    $request = @{ id = 1; cmd = $Command; args = @($Arguments); timeout = $TimeoutSec }
    if ($null -ne $As) { $request['as'] = $As }
    $reply = Send-Line $Endpoint (ConvertTo-Json $request -Depth 64 -Compress) $TimeoutSec | ConvertFrom-Json
    if (-not $reply.ok) { throw [InvalidOperationException] $reply.error }
    $reply.result
}

<#
.SYNOPSIS
Runs a block until it returns something true, and returns that. A command that the host refuses counts as not yet.
.EXAMPLE
Wait-Modproof { (Invoke-Modproof object-count kart) -gt 0 } -TimeoutSec 60
#>
function Wait-Modproof {
    [CmdletBinding()]
    param([Parameter(Mandatory)] [scriptblock] $Condition, [double] $TimeoutSec = 30)
    $clock = [Diagnostics.Stopwatch]::StartNew()
    while ($true) {
        try {
            $last = & $Condition
            if ($last) { return $last }
        } catch [InvalidOperationException] {
            $last = $_.Exception.Message
        }
        if ($clock.Elapsed.TotalSeconds -gt $TimeoutSec) {
            throw [TimeoutException] "the condition did not hold within $TimeoutSec s; the last result was: $last"
        }
        Start-Sleep -Milliseconds 20
    }
}

Export-ModuleMember -Function Invoke-Modproof, Wait-Modproof
