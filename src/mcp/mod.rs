//! `handoff mcp`: the operations as MCP tools on stdio. Only the protocol goes to stdout.

mod arguments;
mod tools;

use std::path::PathBuf;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::ops::{Caller, Context};
use crate::{environment, hosts};

const INSTRUCTIONS: &str = "Saves and resumes this project's work across agent windows. Freeze before your \
    context runs out or you hand over. If your prompt gave you a role, pass it as `role` in every call.";

#[derive(Clone)]
struct Server {
    cwd: PathBuf,
    /// From `--role`, which ties the server to one role as `HANDOFF_ROLE` does.
    role: Option<String>,
    dry_run: bool,
}

pub fn run(context: &Context) -> Result<()> {
    let server =
        Server { cwd: context.cwd.clone(), role: context.caller.role.clone(), dry_run: context.dry_run };
    let failed = |error: &dyn std::fmt::Display| {
        Error::failed(format!("the MCP server stopped: {error}"))
            .hint("An agent host starts this command; `handoff install --mcp` registers it.")
    };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| failed(&error))?;
    runtime.block_on(async {
        let running = server.serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
        running.waiting().await.map(drop).map_err(|error| failed(&error))
    })
}

impl Server {
    /// Never a person. The session that the server inherited is stale after `/clear`, so the window is
    /// the one that the hook announced. Some hosts pass on no marker, and a nested one its parent's.
    fn caller(&self, tool: &str, role: Option<String>, client: &str) -> Caller {
        let found = environment::caller(tool, role, false);
        let client = client.to_lowercase();
        let named = hosts::all().iter().map(|host| host.name()).find(|name| client.contains(name));
        Caller {
            host: named.or(found.host).or(Some("agent")),
            session: None,
            person: false,
            launch_role: self.role.clone().or(found.launch_role.clone()),
            ..found
        }
    }

    fn call(&self, tool: &tools::Tool, mut arguments: Map<String, Value>, client: &str) -> Result<Value> {
        let role: Option<String> = arguments::parse(arguments.shift_remove("role").unwrap_or_default())?;
        let role = role.filter(|role| !role.trim().is_empty());
        let mut context = environment::context(self.cwd.clone(), self.caller(tool.name, role, client));
        context.dry_run = self.dry_run;
        (tool.run)(&context, arguments.into())
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("handoff", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::ALL.iter().map(tools::Tool::listing).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        from: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None);
        let tool = tools::ALL.iter().find(|tool| tool.name == request.name).ok_or_else(unknown)?;
        let (server, client) =
            (self.clone(), from.client_info().map(|client| client.name).unwrap_or_default());
        let call = move || server.call(tool, request.arguments.unwrap_or_default(), &client);
        // On a thread of its own, so that the server answers while checks run.
        let report = tokio::task::spawn_blocking(call)
            .await
            .unwrap_or_else(|_| Err(Error::failed("it failed unexpectedly").hint("Run `handoff doctor`.")))
            .unwrap_or_else(|error| json!({ "error": error }));
        let content = vec![ContentBlock::text(report.to_string())];
        let is_error = report.get("error").is_some();
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
